// Tasks that wait in the middle of loops and branches, with every kind of value alive.
// cc: -fsanitize=address
// not on msp430: it has no operating system, so the C has an #error

func.func private @printMemrefF32(memref<*xf32>)

func.func private @twice(%x: i32) -> i32 {
  %y = arith.addi %x, %x : i32
  return %y : i32
}

async.func private @later(%x: i32) -> !async.value<i32> {
  %token = async.execute {
    async.yield
  }
  async.await %token : !async.token
  return %x : i32
}

// Two tasks that take turns. Neither could finish if it were simply called.
func.func private @turns() {
  %one = arith.constant 1 : i32
  %ping = async.runtime.create : !async.value<i32>
  %pong = async.runtime.create : !async.value<i32>
  %last = async.runtime.create : !async.token
  %a = async.execute {
    %x = async.await %ping : !async.value<i32>
    %y = func.call @twice(%x) : (i32) -> i32
    async.runtime.store %y, %pong : !async.value<i32>
    async.runtime.set_available %pong : !async.value<i32>
    async.await %last : !async.token
    vector.print %x : i32
    async.yield
  }
  %b = async.execute {
    async.runtime.store %one, %ping : !async.value<i32>
    async.runtime.set_available %ping : !async.value<i32>
    %y = async.await %pong : !async.value<i32>
    vector.print %y : i32
    async.runtime.set_available %last : !async.token
    async.await %a : !async.token
    async.yield
  }
  async.await %b : !async.token
  return
}

async.func private @control_flow(%n: index) -> (!async.token, !async.value<i32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %limit = arith.constant 100 : i32
  %cell = memref.alloca() : memref<i32>
  memref.store %one, %cell[] : memref<i32>
  %sum = scf.for %i = %c0 to %n step %c1 iter_args(%so_far = %zero) -> i32 {
    %x = scf.index_switch %i -> i32
    case 1 {
      %v = async.call @later(%limit) : (i32) -> !async.value<i32>
      %got = async.await %v : !async.value<i32>
      scf.yield %got : i32
    }
    default {
      %got = memref.load %cell[] : memref<i32>
      scf.yield %got : i32
    }
    %next = arith.addi %so_far, %x : i32
    scf.yield %next : i32
  }
  %power = scf.while (%x = %one) : (i32) -> i32 {
    %v = async.call @later(%x) : (i32) -> !async.value<i32>
    %got = async.await %v : !async.value<i32>
    %is_small = arith.cmpi slt, %got, %sum : i32
    scf.condition(%is_small) %got : i32
  } do {
  ^bb0(%x: i32):
    %next = func.call @twice(%x) : (i32) -> i32
    scf.yield %next : i32
  }
  %result = arith.addi %sum, %power : i32
  return %result : i32
}

func.func private @kinds_of_value(%x: f32) -> !async.token {
  %c1 = arith.constant 1 : index
  %z = complex.create %x, %x : complex<f32>
  %lanes = vector.broadcast %x : f32 to vector<2x3xf32>
  %tensor = tensor.splat %x[%c1] : tensor<?x2xf32>
  %function = func.constant @twice : (i32) -> i32
  %empty = llvm.mlir.zero : !llvm.struct<(i8, f32)>
  %pair = llvm.insertvalue %x, %empty[1] : !llvm.struct<(i8, f32)>
  %buffer = memref.alloc() : memref<1xf32>
  linalg.fill ins(%x : f32) outs(%buffer : memref<1xf32>)
  %unranked = memref.cast %buffer : memref<1xf32> to memref<*xf32>

  %made, %doubled, %nested = async.execute -> (!async.value<tensor<?x2xf32>>, !async.value<!async.value<i32>>) {
    %sum = arith.addf %tensor, %tensor : tensor<?x2xf32>
    %seven = arith.constant 7 : i32
    %inner = async.call @later(%seven) : (i32) -> !async.value<i32>
    async.yield %sum, %inner : tensor<?x2xf32>, !async.value<i32>
  }
  %shown = async.execute (%doubled as %t: !async.value<tensor<?x2xf32>>, %nested as %inner: !async.value<!async.value<i32>>) {
    %c0 = arith.constant 0 : index
    %seven = async.await %inner : !async.value<i32>
    %fourteen = func.call_indirect %function(%seven) : (i32) -> i32
    %element = tensor.extract %t[%c0, %c1] : tensor<?x2xf32>
    %imaginary = complex.im %z : complex<f32>
    %member = llvm.extractvalue %pair[1] : !llvm.struct<(i8, f32)>
    vector.print %fourteen : i32
    vector.print %element : f32
    vector.print %imaginary : f32
    vector.print %member : f32
    vector.print %lanes : vector<2x3xf32>
    func.call @printMemrefF32(%unranked) : (memref<*xf32>) -> ()
    memref.dealloc %buffer : memref<1xf32>
    async.yield
  }
  return %shown : !async.token
}

// Each side waits for the other by reading memory again and again.
func.func private @wait_for(%flag: memref<i32>) {
  %zero = arith.constant 0 : i32
  scf.while : () -> () {
    %seen = memref.atomic_rmw addi %zero, %flag[] : (i32, memref<i32>) -> i32
    %is_clear = arith.cmpi eq, %seen, %zero : i32
    scf.condition(%is_clear)
  } do {
    scf.yield
  }
  return
}

func.func private @spin() {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %started = memref.alloca() : memref<i32>
  %released = memref.alloca() : memref<i32>
  memref.store %zero, %started[] : memref<i32>
  memref.store %zero, %released[] : memref<i32>
  %token = async.execute {
    %0 = memref.atomic_rmw assign %one, %started[] : (i32, memref<i32>) -> i32
    func.call @wait_for(%released) : (memref<i32>) -> ()
    %seen = memref.load %released[] : memref<i32>
    vector.print %seen : i32
    async.yield
  }
  call @wait_for(%started) : (memref<i32>) -> ()
  %0 = memref.atomic_rmw assign %one, %released[] : (i32, memref<i32>) -> i32
  async.await %token : !async.token
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %many = arith.constant 100000 : index
  %x = arith.constant 1.5 : f32
  call @turns() : () -> ()

  %done, %value = async.call @control_flow(%c3) : (index) -> (!async.token, !async.value<i32>)
  %result = async.await %value : !async.value<i32>
  vector.print %result : i32

  %shown = call @kinds_of_value(%x) : (f32) -> !async.token
  async.await %shown : !async.token
  call @spin() : () -> ()

  // A long chain needs no deep stack, and a failure inside a branch runs down it.
  %first = async.execute {
    %is_three = arith.cmpi eq, %c3, %c3 : index
    scf.if %is_three {
      %no = arith.constant false
      cf.assert %no, "on purpose"
    }
    async.yield
  }
  %ends:2 = scf.for %i = %c0 to %many step %c1 iter_args(%a = %first, %b = %done) -> (!async.token, !async.token) {
    %next = async.execute [%a] {
      async.yield
    }
    scf.yield %b, %next : !async.token, !async.token
  }
  async.runtime.await %ends#0 : !async.token
  async.runtime.await %ends#1 : !async.token
  %failed = async.runtime.is_error %ends#0 : !async.token
  %other = async.runtime.is_error %ends#1 : !async.token
  vector.print %failed : i1
  vector.print %other : i1

  // Nothing waits for this one.
  %ignored = async.execute {
    vector.print %c3 : index
    async.yield
  }
  return
}
