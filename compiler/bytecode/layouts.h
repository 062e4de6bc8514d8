// Which properties an op has in each release of MLIR. Bytecode gives their values, and not their names.
#ifndef IRC_BYTECODE_LAYOUTS_H
#define IRC_BYTECODE_LAYOUTS_H

#include "compiler/bytecode/reader.h"

// They are stored in this order, and the attributes among them in that of their names.
typedef enum {
  IRC_PROPERTY_REQUIRED,  // An attribute's number.
  IRC_PROPERTY_OPTIONAL,  // The same, with a flag for whether it is there.
  IRC_PROPERTY_FLAGS,     // The number of an enum of bits.
  IRC_PROPERTY_UNIT,      // A byte for whether it is there.
  IRC_PROPERTY_SEGMENTS,  // The sizes of the operand groups.
} IrcPropertyKind;

typedef struct {
  const IrcAttr *name;
  IrcPropertyKind kind;
} IrcProperty;

typedef IRC_LIST(IrcProperty) IrcProperties;

// `def` is the row that an op of this name is read as.
IrcProperties irc_property_layout(IrcReader *r, IrcStr name, const IrcOpDef *def, uint32_t release);

#endif
