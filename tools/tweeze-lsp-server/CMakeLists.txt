add_tweeze_executable(tweeze-lsp-server tweeze-lsp-server.cpp LINK_LIBS TweezeInitAll)
