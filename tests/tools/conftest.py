import pytest

pytest.register_assert_rewrite("tests.tools.checks", "tests.tools.printed")
