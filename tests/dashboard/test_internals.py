import re
from pathlib import Path

import streamlit as st
from streamlit.testing.v1 import AppTest

import dashboard

PUBLIC_MODULES = {"column_config", "components", "typing"}


def test_only_one_module_reaches_into_streamlit():
    """The others write `import streamlit as st`, and take from it no underscore and no inner module."""
    for path in Path(dashboard.__file__).parent.rglob("*.py"):
        source = path.read_text(encoding="utf-8").replace("import streamlit as st\n", "")
        if path.name != "internals.py":
            assert not re.findall(r"""(?:from |import |["'])streamlit\b.*""", source), path
            for name in {*re.findall(r"(?<![\w.])st\.(\w+)", source)} - PUBLIC_MODULES:
                assert not name.startswith("_"), path
                assert not isinstance(getattr(st, name), type(re)), (path, name)


def test_a_callback_that_a_newer_rerun_overtakes_runs_to_its_end():
    def script():
        import streamlit as st
        from streamlit.runtime.scriptrunner import get_script_run_ctx

        from dashboard.runtime.state import held

        def overtaken():
            get_script_run_ctx().script_requests.request_stop()
            held("clicks", list).append("heard")

        st.button("Click", on_click=overtaken)

    app = AppTest.from_function(script).run()
    app.button[0].click().run()
    assert app.session_state["held:clicks"] == ["heard"]
