// What the public handles are. Those of types, attributes, ops, regions, blocks and values are the IR's own pointers.
#ifndef IRC_API_HANDLES_H
#define IRC_API_HANDLES_H

#include "compiler/api/interface.h"
#include "compiler/ir/assemble.h"

// The fields of an IrcContext that describe one source. An irc_context keeps a set for each of its modules.
typedef struct {
  const char *name;
  IrcStr source;
  IrcTable debug_locs;
  IRC_LIST(IrcResource *) resources;
  IrcAttrs definitions;  // Each attribute that irc_define_attr() was given, followed by its definition.
} IrcOrigin;

struct irc_location {
  irc_context *context;
  const char *file;
  uint32_t line, column;
  IrcLoc loc;           // Counts down from the top of the range, far from any offset in a source.
  const IrcAttr *attr;  // Null if it is unknown.
};

struct irc_context {
  IrcHeap heap;
  IrcContext *ir;       // Stores the modules. Passes run on copies, each in an IrcContext of its own.
  IrcOrigin fragments;  // What the texts of single types and attributes have defined.
  IrcAssembler assembler;
  irc_diagnostic_handler *handler;
  void *user;
  irc_status status;
  const char *first_error;
  irc_location unknown;
  IRC_LIST(irc_location *) locations;
  IrcTable locations_by_attr;
  irc_frame *spare_frames;
  bool was_edited;  // Whether a call may have taken a use out of the scope of its value.
};

typedef enum { IRC_HOLDS_PROGRAM, IRC_HOLDS_DETACHED_OP, IRC_HOLDS_ERASED_OP } IrcModuleRole;

struct irc_module {
  irc_context *context;
  IrcModuleRole role;
  IrcOp *op;
  IrcOrigin origin;
};

// The outermost op of a module lies in this block, which has no region, so any op leads to its module.
typedef struct {
  IrcBlock holder;
  irc_module *module;
} IrcRoot;

struct irc_insertion_point {
  irc_module *module;
  IrcBlock *block;
  IrcOp *before;  // Null for the end.
};

struct irc_diagnostic {
  irc_severity severity;
  const char *message, *text;
  irc_location *location;
};

#define IRC_API_HANDLE(name, Inner) \
  static inline Inner *irc_inner_##name(irc_##name *handle) { return (Inner *)handle; } \
  static inline irc_##name *irc_outer_##name(const Inner *inner) { return (irc_##name *)inner; }

IRC_API_HANDLE(attr, IrcAttr)
IRC_API_HANDLE(block, IrcBlock)
IRC_API_HANDLE(op, IrcOp)
IRC_API_HANDLE(region, IrcRegion)
IRC_API_HANDLE(type, IrcType)
IRC_API_HANDLE(value, IrcValue)

static inline const IrcRoot *irc_root_of(const IrcBlock *block) {
  while (block->region) block = block->region->op->block;
  return (const IrcRoot *)block;
}

// These give null for null.
static inline irc_context *irc_block_context(const IrcBlock *block) {
  return block ? irc_root_of(block)->module->context : NULL;
}
static inline irc_context *irc_op_context(const IrcOp *op) { return op ? irc_block_context(op->block) : NULL; }
static inline irc_context *irc_value_context(const IrcValue *value) {
  return value ? irc_block_context(irc_value_block(value)) : NULL;
}

#endif
