# Builds $(OUT)/fuzzer, for scripts/fuzz. It runs at the top of the tree.
CC = clang-22
CFLAGS = -std=c11 -D_POSIX_C_SOURCE=200809L -O1 -gline-tables-only -I. -I$(OUT)
SANITIZERS = -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all -fno-sanitize-coverage=trace-cmp

SUPPORT = $(wildcard compiler/support/*.c)
RUNTIME = $(wildcard runtime/*.[ch] runtime/*/*.[ch])
OPS = $(wildcard compiler/dialect/*/*.ops)
SOURCES = $(filter-out compiler/api/% compiler/opgen/% compiler/python/% compiler/tools/%,$(shell find compiler -name '*.c'))
TABLES = $(OUT)/compiler/dialect/op_tables.c
OBJECTS = $(patsubst %.c,$(OUT)/%.o,$(SOURCES) $(wildcard testdata/fuzz/*.c))
GENERATED = $(TABLES:.c=.o) $(OUT)/runtime_text.o

$(OUT)/fuzzer: $(OBJECTS) $(GENERATED)
	$(CC) $(SANITIZERS) $^ -o $@ -lm

$(OUT)/%.o: %.c | $(TABLES)
	mkdir -p $(@D)
	$(CC) $(CFLAGS) $(SANITIZERS) -MMD -MP -c $< -o $@

$(OUT)/testdata/fuzz/mutator.o: SANITIZERS =

$(GENERATED): %.o: %.c
	$(CC) $(CFLAGS) -O0 -fsanitize=address -MMD -MP -c $< -o $@

$(TABLES): $(OPS) $(wildcard compiler/opgen/*.[ch])
	mkdir -p $(@D)
	$(CC) $(CFLAGS) -O0 $(filter-out %/embed.c,$(wildcard compiler/opgen/*.c)) $(SUPPORT) -o $(OUT)/opgen -lm
	$(OUT)/opgen code $(@D) $(OPS)

$(OUT)/runtime_text.c: $(RUNTIME) | $(TABLES)
	$(CC) $(CFLAGS) -O0 compiler/opgen/embed.c $(SUPPORT) -o $(OUT)/embed -lm
	$(OUT)/embed $@ $(RUNTIME)

-include $(OBJECTS:.o=.d) $(GENERATED:.o=.d)
