"""For `streamlit run dashboard/app.py` in a checkout. `cutline` starts the same application."""

import streamlit as st

from dashboard.pages.main import main, show_failure
from dashboard.server.guard import MIDDLEWARE, ROUTES
from dashboard.server.launcher import keeping_visits

app = st.App(
    main,
    routes=ROUTES,
    middleware=MIDDLEWARE,
    lifespan=keeping_visits,
    on_script_error=show_failure,
)
