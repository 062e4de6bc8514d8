// What threads and tasks share, and what each has to itself. The optimisations must keep the two apart.
// cc: -fopenmp
// not on msp430: its arrays are larger than memory there

func.func private @omp_get_thread_num() -> i32
func.func private @omp_get_num_threads() -> i32
func.func private @omp_init_nest_lock(!llvm.ptr)
func.func private @omp_set_nest_lock(!llvm.ptr)
func.func private @omp_test_nest_lock(!llvm.ptr) -> i32
func.func private @omp_unset_nest_lock(!llvm.ptr)
func.func private @omp_destroy_nest_lock(!llvm.ptr)

omp.critical.declare @"a lock?"

omp.private {type = firstprivate} @copied : i32 copy {
^bb0(%from: !llvm.ptr, %to: !llvm.ptr):
  %x = llvm.load %from : !llvm.ptr -> i32
  llvm.store %x, %to : i32, !llvm.ptr
  omp.yield(%to : !llvm.ptr)
}

omp.declare_reduction @add : i32 init {
^bb0(%model: i32):
  %zero = arith.constant 0 : i32
  omp.yield(%zero : i32)
} combiner {
^bb0(%a: i32, %b: i32):
  %sum = arith.addi %a, %b : i32
  omp.yield(%sum : i32)
}

llvm.func @copy(%to: !llvm.ptr, %from: !llvm.ptr) {
  %x = llvm.load %from : !llvm.ptr -> i32
  llvm.store %x, %to : i32, !llvm.ptr
  llvm.return
}

// A buffer that mem2reg would promote, and whose loads could be forwarded or carried, if threads did not share it.
func.func private @small_buffers() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c50 = arith.constant 50 : index
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %three = arith.constant 3 : i32
  %count = memref.alloca() : memref<i32>
  %wrong = memref.alloca() : memref<i32>
  memref.store %zero, %count[] : memref<i32>
  memref.store %zero, %wrong[] : memref<i32>
  omp.parallel num_threads(%three : i32) {
    %threads = func.call @omp_get_num_threads() : () -> i32
    %own = memref.alloca() : memref<i32>
    memref.store %zero, %own[] : memref<i32>
    scf.for %round = %c0 to %c50 step %c1 {
      %before = memref.load %count[] : memref<i32>
      omp.barrier
      omp.critical(@"a lock?") {
        %old = memref.load %count[] : memref<i32>
        %new = arith.addi %old, %one : i32
        memref.store %new, %count[] : memref<i32>
        omp.terminator
      }
      omp.single {
        %old = memref.load %own[] : memref<i32>
        %new = arith.addi %old, %one : i32
        memref.store %new, %own[] : memref<i32>
        omp.terminator
      }
      %after = memref.load %count[] : memref<i32>
      %added = arith.subi %after, %before : i32
      %error = arith.xori %added, %threads : i32
      omp.atomic.update %wrong : memref<i32> {
      ^bb0(%old: i32):
        %new = arith.ori %old, %error : i32
        omp.yield(%new : i32)
      }
    }
    %singles = memref.load %own[] : memref<i32>
    omp.atomic.update %wrong : memref<i32> {
    ^bb0(%old: i32):
      %new = arith.addi %singles, %old : i32
      omp.yield(%new : i32)
    }
    omp.terminator
  }
  %result = memref.load %wrong[] : memref<i32>
  vector.print %result : i32
  return
}

// Each thread has its own temporaries, wherever the memory plan puts them.
func.func private @temporaries() {
  %zero = arith.constant 0 : i32
  %three = arith.constant 3 : i32
  %wrong = memref.alloca() : memref<i32>
  memref.store %zero, %wrong[] : memref<i32>
  omp.parallel num_threads(%three : i32) {
    %id = func.call @omp_get_thread_num() : () -> i32
    %at = arith.index_cast %id : i32 to index
    %small = memref.alloc() : memref<20xi32>
    %large = memref.alloc() : memref<20000xi32>
    linalg.fill ins(%id : i32) outs(%small : memref<20xi32>)
    linalg.fill ins(%id : i32) outs(%large : memref<20000xi32>)
    omp.barrier
    %a = memref.load %small[%at] : memref<20xi32>
    %b = memref.load %large[%at] : memref<20000xi32>
    %error_a = arith.xori %a, %id : i32
    %error_b = arith.xori %b, %id : i32
    %error = arith.ori %error_a, %error_b : i32
    %old = memref.atomic_rmw ori %error, %wrong[] : (i32, memref<i32>) -> i32
    memref.dealloc %small : memref<20xi32>
    memref.dealloc %large : memref<20000xi32>
    omp.terminator
  }
  %result = memref.load %wrong[] : memref<i32>
  vector.print %result : i32
  return
}

// A task takes its copies when it is created, and shares its creator's stack.
func.func private @tasks(%total: !llvm.ptr) {
  %size = arith.constant 1 : i64
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %squares = memref.alloca() : memref<8xi32>
  %i = llvm.alloca %size x i32 : (i64) -> !llvm.ptr
  omp.taskgroup task_reduction(@add %total -> %group : !llvm.ptr) {
    scf.for %at = %c0 to %c8 step %c1 {
      %n = arith.index_cast %at : index to i32
      %lanes = vector.broadcast %n : i32 to vector<100xi32>
      llvm.store %n, %i : i32, !llvm.ptr
      omp.task in_reduction(@add %group -> %mine : !llvm.ptr) private(@copied %i -> %own : !llvm.ptr) {
        %x = llvm.load %own : !llvm.ptr -> i32
        %square = arith.muli %x, %x : i32
        memref.store %square, %squares[%at] : memref<8xi32>
        llvm.store %x, %mine : i32, !llvm.ptr
        omp.terminator
      }
      omp.task in_reduction(@add %group -> %mine : !llvm.ptr) {
        %x = vector.reduction <add>, %lanes : vector<100xi32> into i32
        llvm.store %x, %mine : i32, !llvm.ptr
        omp.terminator
      }
    }
    omp.terminator
  }
  %all = vector.load %squares[%c0] : memref<8xi32>, vector<8xi32>
  vector.print %all : vector<8xi32>
  return
}

// Threads only borrow a tensor, even where one thread could update it in place.
func.func private @tensors(%seed: f32, %sum: memref<f32>) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %three = arith.constant 3 : i32
  %zero = arith.constant 0.0 : f32
  %shared = tensor.splat %seed : tensor<4xf32>
  %lanes = vector.broadcast %seed : f32 to vector<100xf32>
  omp.parallel num_threads(%three : i32) {
    omp.wsloop {
      omp.loop_nest (%i) : index = (%c0) to (%c4) step (%c1) {
        %cleared = tensor.insert %zero into %shared[%i] : tensor<4xf32>
        %doubled = arith.addf %cleared, %cleared : tensor<4xf32>
        %first = tensor.extract %doubled[%c0] : tensor<4xf32>
        %changed = vector.insert %first, %lanes[%i] : f32 into vector<100xf32>
        %x = vector.reduction <add>, %changed : vector<100xf32> into f32
        omp.atomic.update %sum : memref<f32> {
        ^bb0(%old: f32):
          %new = arith.addf %old, %x : f32
          omp.yield(%new : f32)
        }
        omp.yield
      }
    }
    omp.terminator
  }
  return
}

func.func @main() {
  %size = arith.constant 1 : i64
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %three = arith.constant 3 : i32
  call @small_buffers() : () -> ()
  call @temporaries() : () -> ()

  %total = llvm.alloca %size x i32 : (i64) -> !llvm.ptr
  llvm.store %zero, %total : i32, !llvm.ptr
  omp.parallel num_threads(%three : i32) {
    omp.masked {
      func.call @tasks(%total) : (!llvm.ptr) -> ()
      omp.terminator
    }
    omp.terminator
  }
  %reduced = llvm.load %total : !llvm.ptr -> i32
  vector.print %reduced : i32

  %none = arith.constant 0.0 : f32
  %seed = arith.constant 1.0 : f32
  %sum = memref.alloca() : memref<f32>
  memref.store %none, %sum[] : memref<f32>
  call @tensors(%seed, %sum) : (f32, memref<f32>) -> ()
  %summed = memref.load %sum[] : memref<f32>
  vector.print %summed : f32

  // A type that needs a lock to be atomic, a lock of the library, and copyprivate.
  %z = memref.alloca() : memref<complex<f64>>
  %unit = complex.constant [0.0, 1.0] : complex<f64>
  %lock = llvm.alloca %size x i64 : (i64) -> !llvm.ptr
  call @omp_init_nest_lock(%lock) : (!llvm.ptr) -> ()
  omp.atomic.write %z = %unit : memref<complex<f64>>, complex<f64>
  omp.parallel num_threads(%three : i32) {
    %own = llvm.alloca %size x i32 : (i64) -> !llvm.ptr
    omp.single copyprivate(%own -> @copy : !llvm.ptr) {
      llvm.store %three, %own : i32, !llvm.ptr
      omp.terminator
    }
    omp.wsloop {
      omp.loop_nest (%i) : i32 = (%zero) to (%three) step (%one) {
        omp.atomic.update %z : memref<complex<f64>> {
        ^bb0(%old: complex<f64>):
          %new = complex.add %old, %unit : complex<f64>
          omp.yield(%new : complex<f64>)
        }
        func.call @omp_set_nest_lock(%lock) : (!llvm.ptr) -> ()
        %depth = func.call @omp_test_nest_lock(%lock) : (!llvm.ptr) -> i32
        %copied = llvm.load %own : !llvm.ptr -> i32
        %product = arith.muli %depth, %copied : i32
        vector.print %product : i32
        func.call @omp_unset_nest_lock(%lock) : (!llvm.ptr) -> ()
        func.call @omp_unset_nest_lock(%lock) : (!llvm.ptr) -> ()
        omp.yield
      }
    }
    omp.terminator
  }
  call @omp_destroy_nest_lock(%lock) : (!llvm.ptr) -> ()
  %last = memref.load %z[] : memref<complex<f64>>
  %imaginary = complex.im %last : complex<f64>
  vector.print %imaginary : f64
  return
}
