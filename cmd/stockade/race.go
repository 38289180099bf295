package main

type raceCommand struct{}
