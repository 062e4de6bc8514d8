func.func private @printMemrefVector4x4xf32(memref<?x?xvector<4x4xf32>>) attributes {llvm.emit_c_interface}

func.func @main() {
  %row = arith.constant dense<[1.5, 2.0, 3.0, 4.0]> : vector<4xf32>
  %tile = vector.broadcast %row : vector<4xf32> to vector<4x4xf32>
  %m = memref.alloca() : memref<1x2xvector<4x4xf32>>
  affine.for %j = 0 to 2 {
    affine.store %tile, %m[0, %j] : memref<1x2xvector<4x4xf32>>
  }
  %any = memref.cast %m : memref<1x2xvector<4x4xf32>> to memref<?x?xvector<4x4xf32>>
  call @printMemrefVector4x4xf32(%any) : (memref<?x?xvector<4x4xf32>>) -> ()
  return
}
