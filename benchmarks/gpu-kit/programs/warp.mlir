// Bilinear sampling of each image at the pixel coordinates in %y and %x.
!images = tensor<?x512x512x3xf32>
!grid = tensor<?x512x512xf32>
!indices = tensor<?x512x512x2xi32>
#point = affine_map<(b, i, j, c) -> (b, i, j)>
#each = affine_map<(b, i, j, c) -> (b, i, j, c)>

func.func private @corner(%images: !images, %y: !grid, %x: !grid,
                          %down: i32, %right: i32) -> !images {
  %c0 = arith.constant 0 : index
  %count = tensor.dim %y, %c0 : !grid
  %empty = tensor.empty(%count) : !indices
  %indices = linalg.generic {
      indexing_maps = [#point, #point, #each],
      iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%y, %x : !grid, !grid) outs(%empty : !indices) {
  ^bb0(%row: f32, %column: f32, %out: i32):
    %axis = linalg.index 3 : index
    %isRow = arith.cmpi eq, %axis, %c0 : index
    %coordinate = arith.select %isRow, %row, %column : f32
    %step = arith.select %isRow, %down, %right : i32
    %floor = math.floor %coordinate : f32
    %whole = arith.fptosi %floor : f32 to i32
    %index = arith.addi %whole, %step : i32
    linalg.yield %index : i32
  } -> !indices
  %pixels = tweeze.gather_nd %images[%indices] batch_dims(1) out_of_bounds(clamp)
      : (!images, !indices) -> !images
  return %pixels : !images
}

func.func private @mix(%from: f32, %to: f32, %coordinate: f32) -> f32 {
  %floor = math.floor %coordinate : f32
  %weight = arith.subf %coordinate, %floor : f32
  %distance = arith.subf %to, %from : f32
  %part = arith.mulf %distance, %weight : f32
  %mixed = arith.addf %from, %part : f32
  return %mixed : f32
}

func.func @run(%images: !images, %y: !grid, %x: !grid) -> !images {
  %0 = arith.constant 0 : i32
  %1 = arith.constant 1 : i32
  %nw = call @corner(%images, %y, %x, %0, %0) : (!images, !grid, !grid, i32, i32) -> !images
  %ne = call @corner(%images, %y, %x, %0, %1) : (!images, !grid, !grid, i32, i32) -> !images
  %sw = call @corner(%images, %y, %x, %1, %0) : (!images, !grid, !grid, i32, i32) -> !images
  %se = call @corner(%images, %y, %x, %1, %1) : (!images, !grid, !grid, i32, i32) -> !images
  %c0 = arith.constant 0 : index
  %count = tensor.dim %y, %c0 : !grid
  %empty = tensor.empty(%count) : !images
  %warped = linalg.generic {
      indexing_maps = [#point, #point, #each, #each, #each, #each, #each],
      iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%y, %x, %nw, %ne, %sw, %se : !grid, !grid, !images, !images, !images, !images)
      outs(%empty : !images) {
  ^bb0(%row: f32, %column: f32, %a: f32, %b: f32, %c: f32, %d: f32, %out: f32):
    %top = func.call @mix(%a, %b, %column) : (f32, f32, f32) -> f32
    %bottom = func.call @mix(%c, %d, %column) : (f32, f32, f32) -> f32
    %pixel = func.call @mix(%top, %bottom, %row) : (f32, f32, f32) -> f32
    linalg.yield %pixel : f32
  } -> !images
  return %warped : !images
}
