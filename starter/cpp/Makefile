# -g gives a fault its file and line.
CXXFLAGS ?= -O1 -g -Wall -Wextra

game: game.cpp runback.hpp
	$(CXX) -std=c++17 $(CXXFLAGS) -o $@ game.cpp
