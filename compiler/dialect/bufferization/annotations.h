// The attributes that the bufferization dialect puts on other ops, and on the arguments of functions.
#ifndef IRC_DIALECT_BUFFERIZATION_ANNOTATIONS_H
#define IRC_DIALECT_BUFFERIZATION_ANNOTATIONS_H

#include "compiler/ir/op.h"

IrcVerifyHook irc_verify_bufferization_attrs;

#endif
