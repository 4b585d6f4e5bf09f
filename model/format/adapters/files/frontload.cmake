
# Makes CTest run tests in frontload's order. After each time that CMake configures the build:
#
#   frontload adapter ctest >> build/CTestTestfile.cmake
#   FRONTLOAD_ORDER=$PWD/order.txt ctest --test-dir build
#
# An id is a test's name. Tests that the order does not list run first.
if(NOT "$ENV{FRONTLOAD_ORDER}" STREQUAL "")
  get_filename_component(frontload_file "$ENV{FRONTLOAD_ORDER}" ABSOLUTE BASE_DIR "$ENV{PWD}")
  file(READ "${frontload_file}" frontload_text)
  # CMake's lists give a meaning to ; [ ] and \, so those go through one in disguise.
  string(REPLACE "%" "%p" frontload_text "${frontload_text}")
  string(REPLACE ";" "%s" frontload_text "${frontload_text}")
  string(REPLACE "[" "%o" frontload_text "${frontload_text}")
  string(REPLACE "]" "%c" frontload_text "${frontload_text}")
  string(REPLACE "\\" "%b" frontload_text "${frontload_text}")
  string(REGEX MATCHALL "[^\r\n]+" frontload_ids "${frontload_text}")
  # CTest starts with the highest cost, and an unlisted test costs 0.
  set(frontload_cost 0)
  foreach(frontload_id ${frontload_ids})
    string(REPLACE "%b" "\\" frontload_id "${frontload_id}")
    string(REPLACE "%c" "]" frontload_id "${frontload_id}")
    string(REPLACE "%o" "[" frontload_id "${frontload_id}")
    string(REPLACE "%s" ";" frontload_id "${frontload_id}")
    string(REPLACE "%p" "%" frontload_id "${frontload_id}")
    math(EXPR frontload_cost "${frontload_cost} - 1")
    set_tests_properties("${frontload_id}" PROPERTIES COST ${frontload_cost})
  endforeach()
endif()
