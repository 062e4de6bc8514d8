# With irc installed where pkg-config finds it: make
# With a clone of irc:                          make IRC_MK=CLONE/scripts/make/irc.mk
IRC_MK ?= $(shell pkg-config --variable=makefile irc-runtime)
include $(IRC_MK)

$(eval $(call irc_library,kernels,scale.mlir report.mlir,--split=2))

app: main.o $(kernels_OBJECTS)
	$(CC) $(LDFLAGS) $^ -o $@ -lm

main.o: main.c $(kernels_HEADERS)
	$(CC) $(kernels_CPPFLAGS) $(CFLAGS) -c $< -o $@
