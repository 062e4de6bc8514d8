# Rules that compile MLIR with irc, for GNU Make 4.3 or later. Include this file from a prefix or from a checkout.
#
#   $(eval $(call irc_library,NAME,a.mlir b.mlir,OPTIONS))
#
# defines $(NAME_OBJECTS) to link with -lm, $(NAME_HEADERS), and $(NAME_CPPFLAGS), with which "a.h" and "NAME/a.h"
# are found. The objects, the runtime's among them, are compiled with $(CC), so cross builds work.
irc_root := $(abspath $(dir $(lastword $(MAKEFILE_LIST)))../..)
irc_default_goal := $(.DEFAULT_GOAL)
IRC_OUT ?= irc-out

ifeq ($(wildcard $(irc_root)/scripts/build),)
IRC ?= $(irc_root)/bin/irc
else
IRC ?= $(irc_root)/.build/irc
CC_FOR_BUILD ?= cc
CFLAGS_FOR_BUILD ?= -O2
$(irc_root)/.build/irc: $(shell find $(irc_root)/compiler $(irc_root)/runtime -type f)
	CC='$(CC_FOR_BUILD)' CFLAGS='$(CFLAGS_FOR_BUILD)' AR=ar $(irc_root)/scripts/build $(@D)
endif
# An irc that is found on PATH is no file to depend on.
irc_tool = $(if $(findstring /,$(IRC)),$(IRC))

$(IRC_OUT)/irc_rt.h $(IRC_OUT)/irc_rt.c &: $(irc_tool)
	@mkdir -p $(IRC_OUT)
	$(IRC) --runtime $(IRC_OUT)

# Without -ffp-contract=off, gcc fuses the float ops that irc keeps apart.
$(IRC_OUT)/%.o: $(IRC_OUT)/%.c $(IRC_OUT)/irc_rt.h
	$(CC) -ffp-contract=off -I$(IRC_OUT) $(CPPFLAGS) $(CFLAGS) -c $< -o $@

irc_stem = $(IRC_OUT)/$1/$(basename $(notdir $2))
# irc_files STEM, OPTIONS: the C that irc writes.
irc_files = $1.c $(if $(filter --weights=%,$2),$1.weights.c) \
  $(foreach count,$(patsubst --split=%,%,$(filter --split=%,$2)),$(patsubst %,$1.%.c,$(shell seq 1 $$(($(count) - 1)))))

# irc_translation STEM, SOURCE, OPTIONS
define irc_translation
$1.h $(call irc_files,$1,$3) &: $2 $(irc_tool) $(firstword $(MAKEFILE_LIST))
	@mkdir -p $(dir $1)
	$$(IRC) $(patsubst --weights=%,--weights=$1.weights.c,$3) $2 -o $1.c --header $1.h

endef

# The same as irc_library, but @main becomes the program's main.
define irc_program
irc_default_goal := $$(.DEFAULT_GOAL)
$(foreach source,$2,$(call irc_translation,$(call irc_stem,$1,$(source)),$(source),$3))
$1_OBJECTS := $(patsubst %.c,%.o,$(foreach source,$2,$(call irc_files,$(call irc_stem,$1,$(source)),$3))) \
  $(if $(filter --single-file,$3),,$(IRC_OUT)/irc_rt.o)
$1_HEADERS := $(foreach source,$2,$(call irc_stem,$1,$(source)).h) $(IRC_OUT)/irc_rt.h
$1_CPPFLAGS := -I$(IRC_OUT) -I$(IRC_OUT)/$1
.DEFAULT_GOAL := $$(irc_default_goal)
endef
irc_library = $(call irc_program,$1,$2,--no-main $3)

.DEFAULT_GOAL := $(irc_default_goal)
