#pragma once

#include <cstdlib>
#include <iostream>
#include <string>
#include <vector>

/// Says whether the device's result is the host's, and ends the program if it is not.
template <class T>
void check(const std::string& what, const std::vector<T>& result, const std::vector<T>& expected) {
  std::cout << what << (result == expected ? ": correct\n" : ": WRONG\n");
  if (result != expected) std::exit(EXIT_FAILURE);
}
