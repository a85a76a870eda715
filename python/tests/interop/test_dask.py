from pathlib import Path

EXAMPLE = Path(__file__).parents[3] / "examples/dask_parquet.py"


def test_example(run_python):
    code = f"import runpy; runpy.run_path({str(EXAMPLE)!r}, run_name='__main__')"
    assert run_python(code).splitlines() == [
        "Österreich 2024-01 600",
        "Österreich 2024-02 600",
        "Ελλάδα 2024-01 300",
        "Ελλάδα 2024-02 300",
        "日本 2024-01 300",
        "日本 2024-02 300",
    ]
