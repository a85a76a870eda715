// A buffer that the device touches is on the device, wherever it is allocated.
// RUN: tweeze-run %s --device cuda-sim --input 1 '[5, 6, 7, 8]' | FileCheck %s
// CHECK: {{^}}6{{$}}
func.func @switch(%i: index, %x: tensor<4xi8>) -> i8 {
  %element = scf.index_switch %i -> i8
  case 1 {
    %copy = memref.alloca() : memref<4xi8>
    %buffer = bufferization.to_buffer %x read_only : tensor<4xi8> to memref<4xi8>
    memref.copy %buffer, %copy : memref<4xi8> to memref<4xi8>
    %0 = memref.load %copy[%i] : memref<4xi8>
    scf.yield %0 : i8
  }
  default {
    %0 = arith.constant 0 : i8
    scf.yield %0 : i8
  }
  return %element : i8
}
