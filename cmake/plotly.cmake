# Sets CITYTIES_PLOTLY_JS to the plotly.min.js of Python's plotly package, unless it is given.

if(NOT CITYTIES_PLOTLY_JS)
  find_program(CITYTIES_PYTHON NAMES python3 python REQUIRED)
  execute_process(
    COMMAND ${CITYTIES_PYTHON} -c
      "import importlib.util; print(importlib.util.find_spec('plotly').submodule_search_locations[0])"
    OUTPUT_VARIABLE plotly_folder OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  find_file(CITYTIES_PLOTLY_JS plotly.min.js HINTS ${plotly_folder}/package_data REQUIRED
    DOC "plotly.js, which reports carry; `pip install plotly` supplies it")
endif()
