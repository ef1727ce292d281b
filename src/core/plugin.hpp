#pragma once

// Large libraries that few runs need sit behind plug-ins, so that other runs do not pay to load
// them. A plug-in is libcityties_NAME.so, found on the program's run path. It calls nothing of ours
// but what is in headers, and stays loaded.

#include <string_view>

/// Defines the function through which a plug-in hands out its one object. `Interface` is the type
/// that load_plugin is asked for.
#define CITYTIES_PLUGIN(Interface, Implementation)                                 \
  extern "C" __attribute__((visibility("default"))) Interface* cityties_plugin() { \
    static Implementation plugin;                                                  \
    return &plugin;                                                                \
  }

namespace cityties {

/// Loads a plug-in and returns its object, or refuses if this installation does not have it.
void* load_plugin_object(std::string_view name);

template <class Interface>
Interface& load_plugin(std::string_view name) {
  return *static_cast<Interface*>(load_plugin_object(name));
}

}  // namespace cityties
