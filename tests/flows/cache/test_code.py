from flows.cache import _code


def test_a_methods_digest_follows_the_code_that_it_imports_and_no_other(tmp_path, monkeypatch):
    core = tmp_path / "gadmore_core"
    core.mkdir()
    monkeypatch.setattr(_code, "_ROOT", tmp_path)

    def digest(shared, other):
        (core / "method.py").write_text("def f():\n    from gadmore_core import shared\n")
        (core / "shared.py").write_text(shared)
        (core / "other.py").write_text(other)
        return _code.code_digest.__wrapped__("gadmore_core.method")

    assert digest("x = 1", "y = 1") == digest("x = 1  # why", "y = 2") != digest("x = 2", "y = 1")
