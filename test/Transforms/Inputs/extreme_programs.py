"""Prints a program that is extreme in one way: extreme_programs.py WAY SIZE."""

import sys

LIST = "tensor<?xi64>"
IDS = "tensor<?x1xi64>"


def rank(size):
    print(f"func.func @main(%x: tensor<{'?x' * size}f32>) {{ return }}")


def nesting(size):
    print(f"func.func @main(%c: i1, %x: {LIST}, %ids: {IDS}) -> {LIST} {{")
    for level in range(size):
        print(f"%r{level} = scf.if %c -> {LIST} {{")
    print(f"%r{size} = tweeze.gather_nd %x[%ids] : ({LIST}, {IDS}) -> {LIST}")
    for level in range(size, 0, -1):
        print(f"scf.yield %r{level} : {LIST} }} else {{ scf.yield %x : {LIST} }}")
    print(f"return %r0 : {LIST} }}")


def calls(size):
    print(f"""func.func private @f0(%x: {LIST}) -> {LIST} {{
      %y = linalg.map outs(%x : {LIST}) (%unused: i64) {{
        %i = linalg.index 0 : index
        %old = tensor.extract %x[%i] : {LIST}
        %one = arith.constant 1 : i64
        %new = arith.addi %old, %one : i64
        linalg.yield %new : i64
      }}
      return %y : {LIST}
    }}""")
    for level in range(1, size + 1):
        visibility = "private" if level < size else "public"
        print(f"""func.func {visibility} @f{level}(%x: {LIST}) -> {LIST} {{
          %y = call @f{level - 1}(%x) : ({LIST}) -> {LIST}
          %z = call @f{level - 1}(%y) : ({LIST}) -> {LIST}
          return %z : {LIST}
        }}""")


def chain(size):
    print(f"""func.func private @twice(%x: {LIST}) -> {LIST} attributes {{no_inline}} {{
      %y = arith.addi %x, %x : {LIST}
      return %y : {LIST}
    }}
    func.func @main(%x0: {LIST}) -> {LIST} {{""")
    for i in range(size):
        print(f"%x{i + 1} = call @twice(%x{i}) : ({LIST}) -> {LIST}")
    print(f"return %x{size} : {LIST} }}")


globals()[sys.argv[1]](int(sys.argv[2]))
