from django.contrib.admin.apps import AdminConfig


class DashboardConfig(AdminConfig):
    default_site = "analysis.site.DashboardSite"
