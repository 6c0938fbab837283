from django.urls import path

from survey.respondent import views

app_name = "survey"
urlpatterns = [
    path("", views.welcome, name="welcome"),
    path("<int:number>/", views.page, name="page"),
    path("thanks/", views.thanks, name="thanks"),
    path("next/", views.next_person, name="next_person"),
    path("withdraw/", views.withdraw, name="withdraw"),
]
