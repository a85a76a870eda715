"""Counts orders by country and month, over a partitioned Parquet data set.

Each partition is one task, so the same code scales to a cluster of machines:
give Client the address of its scheduler.
"""

import tempfile
from pathlib import Path

import dask.dataframe as dd
import pandas as pd
import pyarrow as pa
import tweeze as tw
from dask.distributed import Client

# Both reach the workers as pickles: the strings packed, the function as MLIR.
COUNTRIES = tw.Strings(["Österreich", "Ελλάδα", "日本"])
month_of = tw.compile("""
func.func @month_of(%stamps: tensor<?x!tweeze.string>) -> tensor<?x!tweeze.string> {
  %pos = arith.constant dense<0> : tensor<i32>
  %len = arith.constant dense<7> : tensor<i32>
  %months = tweeze.substr %stamps, %pos, %len
      : (tensor<?x!tweeze.string>, tensor<i32>, tensor<i32>) -> tensor<?x!tweeze.string>
  return %months : tensor<?x!tweeze.string>
}""").month_of


def label(orders: pd.DataFrame) -> pd.DataFrame:
    country = tw.gather_nd(COUNTRIES, orders[["country_id"]])
    month = month_of(orders["stamp"])
    return pa.table({"country": country, "month": month}).to_pandas()


def write_orders(folder: Path) -> None:
    for part in range(4):
        stamps = [f"2024-0{1 + part // 2}-{1 + row % 28:02}" for row in range(600)]
        ids = [row % 4 % 3 for row in range(600)]
        orders = pd.DataFrame({"stamp": stamps, "country_id": ids})
        orders.to_parquet(folder / f"part-{part}.parquet")


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        Client(n_workers=2, threads_per_worker=1, dashboard_address=None),
    ):
        write_orders(Path(folder))
        labels = dd.read_parquet(folder).map_partitions(
            label, meta={"country": "str", "month": "str"}
        )
        counts = labels.groupby(["country", "month"]).size().compute()
    for (country, month), count in counts.sort_index().items():
        print(country, month, count)


if __name__ == "__main__":
    main()
