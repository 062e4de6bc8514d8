// The end of --report: the stack and the static data. It needs the module as it is emitted, and the runtime's text.
#ifndef IRC_DRIVER_STORAGE_REPORT_H
#define IRC_DRIVER_STORAGE_REPORT_H

#include "compiler/rewrite/pass.h"

IrcPass irc_report_storage;

#endif
