module attributes {my.all = {empty = array<i64>, flags = array<i1: true, false>, floats = array<f32: 2.500000e-01, 1.000000e+10>, numbers = [true, -128 : i8, 1.000000e-300, 0x7F800000 : f32], shorts = array<i16: 1, -2>, splat = dense<7> : tensor<2x2xi8>, symbol = @outer::@"in ner", text = "\C3\A9\0A\22\\", types = [bf16, f16, f8E5M2, none, ui3, si128, tuple<f32, i8>, vector<2x[4]xi8>, tensor<*xf32>, tensor<f32, "encoded">, complex<f64>, memref<2xf32, 3 : i8>], unsigned = dense<[[1, 2], [3, 65535]]> : tensor<2x2xui16>}} {
  func.func @dot(%arg0: f32) -> f32 {
    %cst = arith.constant dense<[1.000000e+00, 2.000000e+00, 3.000000e+00, 4.000000e+00]> : vector<4xf32>
    %0 = vector.broadcast %arg0 : f32 to vector<4xf32>
    %1 = vector.fma %cst, %0, %cst : vector<4xf32>
    %2 = vector.reduction <add>, %1, %arg0 : vector<4xf32> into f32
    vector.print %2 : f32 punctuation <comma>
    %3 = vector.extract %cst[2] : f32 from vector<4xf32>
    return %3 : f32
  }
}
