import pytest

pytest.register_assert_rewrite("tests.exports.code.tools.checks", "tests.exports.code.tools.printed")
