# PKG_CONFIG_PATH=PREFIX/lib/pkgconfig make
CC = clang-22
PLUGIN := $(or $(shell pkg-config --variable=plugin polyfold),$(error Put Polyfold's lib/pkgconfig on PKG_CONFIG_PATH))
override CFLAGS += -O2 $(shell pkg-config --cflags polyfold)
override LDFLAGS += $(shell pkg-config --libs polyfold)

matmul: ../matmul.c $(PLUGIN)
	$(CC) $(CFLAGS) $< $(LDFLAGS) -o $@
