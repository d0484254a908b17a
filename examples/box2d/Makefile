CXXFLAGS ?= -O1 -g -Wall -Wextra

lander: lander.cpp ../../clients/runback.hpp
	$(CXX) -std=c++17 $(CXXFLAGS) -I../../clients -o $@ lander.cpp -lbox2d
