// Package database tests every engine through package db, on real servers.
package database
