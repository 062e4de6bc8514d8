# Rules that compile MLIR with irc, for GNU Make 4.3 or later. Include this file from a prefix or from a checkout.
#
#   $(eval $(call irc_library,NAME,a.mlir b.mlir,OPTIONS))
#
# defines $(NAME_OBJECTS) to link with -lm, $(NAME_HEADERS), and $(NAME_CPPFLAGS), with which "a.h" and "NAME/a.h"
# are found. The objects, the runtime's among them, are compiled with $(CC), so cross builds work.
# With --weights=NAME.bin, $(NAME_WEIGHTS) are the files of weights.
ifeq ($(filter grouped-target,$(.FEATURES)),)
$(error irc.mk needs GNU Make 4.3 or later, which is gmake on macOS and the BSDs, but this is $(MAKE_VERSION))
endif
ifndef irc_root

irc_default_goal := $(.DEFAULT_GOAL)
IRC_OUT ?= irc-out

irc_comma := ,
irc_space := $(subst ,, )
irc_quote = '$(subst ','\'',$1)'

# This file is the last of MAKEFILE_LIST, where a space within a name looks like one between two. So it is the longest
# tail that names a file. Its spaces then get backslashes, which suit both Make and the shell.
irc_root := $(subst $(irc_space),\$(irc_space),$(shell tail=$(call irc_quote,$(MAKEFILE_LIST)); \
  until [ -f "$$tail" ] || [ "$$tail" = "$${tail#* }" ]; do tail=$${tail#* }; done; \
  CDPATH= cd "$$(dirname "$$tail")/../.." && pwd))

ifeq ($(wildcard $(irc_root)/scripts/build),)
IRC ?= $(irc_root)/bin/@IRC@
else
IRC ?= $(irc_root)/.build/irc
CC_FOR_BUILD ?= cc
CFLAGS_FOR_BUILD ?= -O2
$(irc_root)/.build/irc: $(shell find $(irc_root)/compiler $(irc_root)/runtime -type f | sed 's/ /\\ /g')
	CC='$(CC_FOR_BUILD)' CFLAGS='$(CFLAGS_FOR_BUILD)' AR=ar $(irc_root)/scripts/build $(irc_root)/.build
endif
# An irc that is found on PATH is no file to depend on.
irc_tool = $(if $(findstring /,$(IRC)),$(IRC))

$(IRC_OUT)/irc_rt.h $(IRC_OUT)/irc_rt.c &: $(irc_tool)
	@mkdir -p $(IRC_OUT)
	$(IRC) --runtime $(IRC_OUT)

# Without -ffp-contract=off, gcc fuses the float ops that irc keeps apart.
$(IRC_OUT)/%.o: $(IRC_OUT)/%.c $(IRC_OUT)/irc_rt.h
	$(CC) -ffp-contract=off -I$(IRC_OUT) $(CPPFLAGS) $(CFLAGS) -c $< -o $@

# irc_stem SOURCE, SOURCES: `a` for x/a.mlir, but `x/a` if another source has that name too.
irc_name = $(basename $(notdir $1))
irc_path = $(patsubst /%,%,$(subst ../,__/,$(patsubst $(CURDIR)/%,%,$(patsubst ./%,%,$(basename $1)))))
irc_stem = $(if $(word 2,$(filter $(irc_name),$(call irc_name,$2))),$(irc_path),$(irc_name))

# irc_header NAME, STEM, and the same for the C. That has no folders, since an archive tells objects apart by name.
irc_header = $(IRC_OUT)/$1/$2.h
irc_base = $(IRC_OUT)/$1/$(subst /,+,$2)

# irc_parts COUNT, x: the numbers from 1 to COUNT - 1.
irc_parts = $(if $(word $1,$2),,$(words $2) $(call irc_parts,$1,$2 x))
irc_part_count = $(lastword 1 $(patsubst --split=%,%,$(filter --split=%,$1)))
# irc_weights BASE, OPTIONS: the file of --weights, if there is one.
irc_weights = $(if $(filter --weights=%,$2),$1.weights.$(if $(filter %.bin,$(lastword $(filter --weights=%,$2))),bin,c))
# irc_files BASE, OPTIONS: what irc writes, besides the header.
irc_files = $1.c $(irc_weights) $(patsubst %,$1.%.c,$(call irc_parts,$(call irc_part_count,$2),x))

# irc_translation NAME, STEM, SOURCE, OPTIONS
define irc_translation
$$(if $$(filter $(irc_header),$$($1_HEADERS)),$$(error $1: $3 and another source would both give $2.h))
$1_HEADERS += $(irc_header)
$1_OBJECTS += $(patsubst %.c,%.o,$(filter %.c,$(call irc_files,$(irc_base),$4)))
$1_WEIGHTS += $(filter %.bin,$(call irc_weights,$(irc_base),$4))
$(irc_header) $(call irc_files,$(irc_base),$4) &: $3 $(IRC_OUT)/$1/settings $$(irc_tool)
	@mkdir -p $(dir $(irc_header))
	$$(IRC) $(patsubst --weights=%,--weights=$(call irc_weights,$(irc_base),$4),$4) $$< \
	  -o $(irc_base).c --header $(irc_header)

endef

# irc_rules NAME, SOURCES, OPTIONS
# The file `settings` changes when these do, even on Make's command line, and all is then translated again.
define irc_rules
irc_default_goal := $$(.DEFAULT_GOAL)
$1_HEADERS :=
$1_OBJECTS :=
$1_WEIGHTS :=
$1_CPPFLAGS := -I$(IRC_OUT) -I$(IRC_OUT)/$1
$(foreach source,$2,$(call irc_translation,$1,$(call irc_stem,$(source),$2),$(source),$3))
$1_HEADERS += $(IRC_OUT)/irc_rt.h
$1_OBJECTS += $(if $(filter --single-file,$3),,$(IRC_OUT)/irc_rt.o)

$(IRC_OUT)/$1/settings: $(if $(subst [$(strip $2 $3)],,[$(strip $(file <$(IRC_OUT)/$1/settings))]),irc_always)
	@mkdir -p $$(@D) && printf '%s\n' $(call irc_quote,$2 $3) >$$@
.DEFAULT_GOAL := $$(irc_default_goal)
endef
.PHONY: irc_always

irc_unique = $(if $1,$(firstword $1) $(call irc_unique,$(filter-out $(firstword $1),$1)))
# `call` splits --passes=a,b at its comma. This joins the third argument and those after it again.
irc_options = $3$(subst $(irc_space)$(irc_comma),$(irc_comma),$(strip \
  $(foreach n,4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19,$(if $($n),$(irc_comma)$($n)))))

irc_library = $(call irc_rules,$(strip $1),$(call irc_unique,$(strip $2)),--no-main $(irc_options))
# The same, but @main becomes the program's main.
irc_program = $(call irc_rules,$(strip $1),$(call irc_unique,$(strip $2)),$(irc_options))

.DEFAULT_GOAL := $(irc_default_goal)
endif
