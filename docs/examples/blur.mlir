// Draws rings, blurs them, and prints both pictures side by side.

// Each pixel becomes the weighted mean of its 3x3 neighbourhood. The border is left as it is.
func.func @blur(%image: memref<?x?xf32>, %blurred: memref<?x?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %rows = memref.dim %image, %c0 : memref<?x?xf32>
  %cols = memref.dim %image, %c1 : memref<?x?xf32>
  %weights = memref.get_global @gaussian : memref<3x3xf32>
  affine.parallel (%y, %x) = (1, 1) to (symbol(%rows) - 1, symbol(%cols) - 1) {
    %mean = affine.for %i = 0 to 3 iter_args(%above = %zero) -> f32 {
      %through_row = affine.for %j = 0 to 3 iter_args(%sum = %above) -> f32 {
        %0 = affine.load %image[%y + %i - 1, %x + %j - 1] : memref<?x?xf32>
        %1 = affine.load %weights[%i, %j] : memref<3x3xf32>
        %share = arith.mulf %0, %1 : f32
        %2 = arith.addf %sum, %share : f32
        affine.yield %2 : f32
      }
      affine.yield %through_row : f32
    }
    affine.store %mean, %blurred[%y, %x] : memref<?x?xf32>
  }
  return
}

memref.global "private" constant @gaussian : memref<3x3xf32> =
    dense<[[0.0625, 0.125, 0.0625], [0.125, 0.25, 0.125], [0.0625, 0.125, 0.0625]]>

// The characters " .:-=+*#%@", from dark to light.
memref.global "private" constant @shades : memref<10xi32> = dense<[32, 46, 58, 45, 61, 43, 42, 35, 37, 64]>

func.func private @putchar(i32) -> i32

// 1 inside a ring and 0 between rings. A character is about twice as tall as it is wide.
func.func private @rings(%y: index, %x: index) -> f32 {
  %0 = affine.apply affine_map<(y) -> (2 * y - 20)>(%y)
  %1 = affine.apply affine_map<(x) -> (x - 19)>(%x)
  %dy = index.casts %0 : index to i32
  %dx = index.casts %1 : index to i32
  %2 = arith.muli %dy, %dy : i32
  %3 = arith.muli %dx, %dx : i32
  %4 = arith.addi %2, %3 : i32
  %5 = arith.sitofp %4 : i32 to f32
  %radius = math.sqrt %5 : f32
  %period = arith.constant 12.0 : f32
  %width = arith.constant 5.5 : f32
  %limit = arith.constant 18.0 : f32
  %phase = arith.remf %radius, %period : f32
  %6 = arith.cmpf olt, %phase, %width : f32
  %7 = arith.cmpf olt, %radius, %limit : f32
  %lit = arith.andi %6, %7 : i1
  %8 = arith.uitofp %lit : i1 to f32
  return %8 : f32
}

func.func private @print_row(%image: memref<21x39xf32>, %y: index) {
  %shades = memref.get_global @shades : memref<10xi32>
  %lightest = arith.constant 9.0 : f32
  affine.for %x = 0 to 39 {
    %0 = memref.load %image[%y, %x] : memref<21x39xf32>
    %1 = arith.mulf %0, %lightest : f32
    %2 = math.round %1 : f32
    %3 = arith.fptosi %2 : f32 to i32
    %level = arith.index_cast %3 : i32 to index
    %4 = memref.load %shades[%level] : memref<10xi32>
    %5 = func.call @putchar(%4) : (i32) -> i32
  }
  vector.print str "|"
  return
}

func.func @main() {
  %sharp = memref.alloc() : memref<21x39xf32>
  %soft = memref.alloc() : memref<21x39xf32>
  affine.for %y = 0 to 21 {
    affine.for %x = 0 to 39 {
      %pixel = func.call @rings(%y, %x) : (index, index) -> f32
      affine.store %pixel, %sharp[%y, %x] : memref<21x39xf32>
      affine.store %pixel, %soft[%y, %x] : memref<21x39xf32>
    }
  }
  %0 = memref.cast %sharp : memref<21x39xf32> to memref<?x?xf32>
  %1 = memref.cast %soft : memref<21x39xf32> to memref<?x?xf32>
  func.call @blur(%0, %1) : (memref<?x?xf32>, memref<?x?xf32>) -> ()
  affine.for %y = 0 to 21 {
    func.call @print_row(%sharp, %y) : (memref<21x39xf32>, index) -> ()
    func.call @print_row(%soft, %y) : (memref<21x39xf32>, index) -> ()
    vector.print str "\n"
  }
  memref.dealloc %sharp : memref<21x39xf32>
  memref.dealloc %soft : memref<21x39xf32>
  return
}
