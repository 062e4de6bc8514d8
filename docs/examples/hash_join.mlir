// SELECT c.name, o.amount FROM customers c JOIN orders o ON c.id = o.customer
// The host in hash_join.c owns the columns, and is called back for each row of the result.

// The next entry of the chain, the key and the name.
!entry = tuple<!util.ref<i8>, i32, !util.varlen32>

func.func private @link_entry(!util.ref<!util.ref<i8>>, !util.ref<!entry>, index)
func.func private @emit_row(!util.varlen32, i64)

func.func private @hash(%key: i32) -> index {
  %wide = arith.index_cast %key : i32 to index
  %hash = util.hash_64 %wide
  return %hash : index
}

func.func private @bucket(%table: !util.buffer<!util.ref<i8>>, %hash: index) -> !util.ref<!util.ref<i8>> {
  %size = util.buffer_getlen %table : <!util.ref<i8>>
  %position = arith.remui %hash, %size : index
  %bucket = util.buffer_getelementref %table[%position] : <!util.ref<i8>> -> <!util.ref<i8>>
  return %bucket : !util.ref<!util.ref<i8>>
}

// Emits a row for each entry of the chain that has the key.
func.func private @probe(%first: !util.ref<!entry>, %key: i32, %amount: i64) {
  scf.while (%entry = %first) : (!util.ref<!entry>) -> !util.ref<!entry> {
    %exists = util.is_ref_valid %entry : <!entry>
    scf.condition(%exists) %entry : !util.ref<!entry>
  } do {
  ^bb0(%entry: !util.ref<!entry>):
    %row = util.load %entry[] : <!entry> -> !entry
    %link, %id, %name = util.unpack %row : !entry -> !util.ref<i8>, i32, !util.varlen32
    %joins = arith.cmpi eq, %id, %key : i32
    scf.if %joins {
      func.call @emit_row(%name, %amount) : (!util.varlen32, i64) -> ()
    }
    %next = util.generic_memref_cast %link : <i8> -> <!entry>
    scf.yield %next : !util.ref<!entry>
  }
  return
}

// Name i is the bytes of %text from %offsets[i] up to %offsets[i + 1].
func.func @join(%customers: index, %ids: !util.ref<i32>, %offsets: !util.ref<i32>, %text: !util.ref<i8>,
                %orders: index, %buyers: !util.ref<i32>, %amounts: !util.ref<i64>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %null = util.invalid_ref <i8>
  %size = arith.addi %customers, %c1 : index
  %buckets = util.alloc(%size) : <!util.ref<i8>>
  %table = util.buffer_create %buckets : <!util.ref<i8>>, %size -> <!util.ref<i8>>
  scf.for %i = %c0 to %size step %c1 {
    util.store %null : !util.ref<i8>, %buckets[%i] : <!util.ref<i8>>
  }

  %entries = util.alloc(%customers) : <!entry>
  scf.for %i = %c0 to %customers step %c1 {
    %id = util.load %ids[%i] : <i32> -> i32
    %after = arith.addi %i, %c1 : index
    %start = util.load %offsets[%i] : <i32> -> i32
    %end = util.load %offsets[%after] : <i32> -> i32
    %length = arith.subi %end, %start : i32
    %skipped = arith.index_cast %start : i32 to index
    %bytes = util.arrayelementptr %text[%skipped] : <i8> -> <i8>
    %name = util.varlen32_create %bytes, %length

    %hash = func.call @hash(%id) : (i32) -> index
    %bucket = func.call @bucket(%table, %hash) : (!util.buffer<!util.ref<i8>>, index) -> !util.ref<!util.ref<i8>>
    %tagged = util.load %bucket[] : <!util.ref<i8>> -> !util.ref<i8>
    %next = util.untag_ptr %tagged : <i8> -> <i8>
    %row = util.pack %next, %id, %name : !util.ref<i8>, i32, !util.varlen32 -> !entry
    %entry = util.arrayelementptr %entries[%i] : <!entry> -> <!entry>
    util.store %row : !entry, %entry[] : <!entry>
    func.call @link_entry(%bucket, %entry, %hash) : (!util.ref<!util.ref<i8>>, !util.ref<!entry>, index) -> ()
  }

  scf.for %i = %c0 to %orders step %c1 {
    %buyer = util.load %buyers[%i] : <i32> -> i32
    %hash = func.call @hash(%buyer) : (i32) -> index
    %bucket = func.call @bucket(%table, %hash) : (!util.buffer<!util.ref<i8>>, index) -> !util.ref<!util.ref<i8>>
    %tagged = util.load %bucket[] : <!util.ref<i8>> -> !util.ref<i8>
    %may_join = util.ptr_tag_matches %hash, %tagged : <i8>
    scf.if %may_join {
      %first = util.untag_ptr %tagged : <i8> -> <!entry>
      %amount = util.load %amounts[%i] : <i64> -> i64
      func.call @probe(%first, %buyer, %amount) : (!util.ref<!entry>, i32, i64) -> ()
    }
  }
  util.dealloc %entries : <!entry>
  util.dealloc %buckets : <!util.ref<i8>>
  return
}
