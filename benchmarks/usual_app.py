"""The usual Streamlit app: a cached read, `st.slider`, and scikit-learn on each rerun."""

import pandas as pd
import streamlit as st
from usual_script import analyse

if upload := st.file_uploader("Scores"):
    frame = st.cache_data(pd.read_csv)(upload)
    threshold = st.slider("Threshold", 0.0, 1.0, 0.5)
    auc, precision, best, fpr, tpr = analyse(frame)
    caught = frame["label"][frame["score"] >= threshold].sum()
    st.write(
        f"At {threshold:.2f} it catches {caught}. AUC {auc:.3f}, AP {precision:.3f}, best {best}"
    )
    step = max(1, len(fpr) // 500)
    st.line_chart(pd.Series(tpr[::step], fpr[::step]))
