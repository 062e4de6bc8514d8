#include "compiler/dialect/vector_ops.h"

bool irc_is_printable(const IrcType *type) { return irc_is_number(type) || irc_is_vector(type); }
