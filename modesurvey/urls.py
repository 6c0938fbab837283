from django.urls import path

from modesurvey import public_urls
from modesurvey.site import DashboardSite

urlpatterns = [*public_urls.urlpatterns, path("admin/", DashboardSite().urls)]
handler400, handler404 = public_urls.handler400, public_urls.handler404
handler500 = public_urls.handler500
