// The one function behind all the generated builders.
#ifndef IRC_API_BUILD_H
#define IRC_API_BUILD_H

#include "compiler/api/handles.h"

// Each comment says what `items` points to.
typedef enum {
  IRC_GIVEN_END,
  IRC_GIVEN_VALUES,     // The values of an operand group. One that is optional may be null.
  IRC_GIVEN_SUCCESSOR,  // Its operands; `blocks` is the one block.
  IRC_GIVEN_CASES,      // The operands of all of `blocks`, which `counts` divides among them.
  IRC_GIVEN_RESULTS,    // Their types.
  IRC_GIVEN_REGIONS,    // Nothing: `count` is of those that there may be many of.
  // An attribute, as C sees it.
  IRC_GIVEN_ATTR,
  IRC_GIVEN_BOOL,
  IRC_GIVEN_INT,   // `width` is that of its type, or zero for index.
  IRC_GIVEN_INTS,  // The same.
  IRC_GIVEN_STRING,
  IRC_GIVEN_SYMBOL,
  IRC_GIVEN_ENUM,
  IRC_GIVEN_TYPE,
} IrcGivenKind;

typedef struct {
  IrcGivenKind kind;
  uint8_t slot, width;
  size_t count;
  const void *items;
  irc_block *const *blocks;
  const size_t *counts;
} IrcGiven;

// A null `point` or `location` is the current one. The parts that are not given are empty, or inferred.
irc_op *irc_api_build(irc_insertion_point *point, irc_location *location, const IrcOpDef *def, const IrcGiven *given);

#endif
