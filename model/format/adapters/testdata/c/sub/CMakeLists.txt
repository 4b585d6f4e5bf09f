add_test(NAME "Calc/high [9] 100%" COMMAND calc ${CMAKE_SOURCE_DIR}/ran.txt "Calc/high [9] 100%" 9)
