package main

import (
	"context"
	"fmt"

	"github.com/stockade/stockade/internal/db/sqlite"
)

type backupCommand struct {
	databaseFlag
	File string `arg:"" help:"The file to create. It must not exist."`
}

func (c *backupCommand) Run(ctx context.Context) error {
	if err := sqlite.Backup(ctx, c.DB, c.File); err != nil {
		return err
	}
	_, err := fmt.Printf("Copied %s to %s.\n", c.DB, c.File)
	return err
}
