package main

import (
	"context"
	"fmt"
	"os"
	"text/tabwriter"
	"time"

	"github.com/stockade/stockade/internal/auth"
	"github.com/stockade/stockade/internal/db"
)

type keysCommand struct {
	databaseFlag
	Create createKeyCommand `cmd:"" help:"Make a key, and print it this once."`
	List   listKeysCommand  `cmd:"" help:"List the keys, without their secrets."`
	Revoke revokeKeyCommand `cmd:"" help:"End a key. Every instance refuses it within 5 seconds."`
}

type createKeyCommand struct {
	Scope auth.Scope `default:"checkout" enum:"read,checkout,admin" help:"read; checkout, which adds orders, claims and likes; or admin."`
	Name  string     `help:"What the key is for."`
}

// Run prints only the secret on standard output, for scripts.
func (c *createKeyCommand) Run(ctx context.Context, keys *keysCommand) error {
	return keys.with(ctx, db.Options{}, func(database *db.DB) error {
		sayIfNewShop(database)
		id, secret, err := auth.Create(ctx, database, c.Name, c.Scope)
		if err != nil {
			return err
		}
		fmt.Fprintf(os.Stderr, "Created %s with the scope %s. Its secret is shown only this once:\n", id, c.Scope)
		_, err = fmt.Println(secret)
		return err
	})
}

type listKeysCommand struct{}

func (*listKeysCommand) Run(ctx context.Context, keys *keysCommand) error {
	return keys.with(ctx, db.Options{MustExist: true}, func(database *db.DB) error {
		all, err := auth.List(ctx, database)
		if err != nil {
			return err
		}
		table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, "ID\tSCOPE\tCREATED\tREVOKED\tNAME")
		for _, key := range all {
			revoked := "-"
			if key.RevokedAt != 0 {
				revoked = key.RevokedAt.UTC().Format(time.RFC3339)
			}
			fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", key.ID, key.Scope, key.CreatedAt.UTC().Format(time.RFC3339), revoked, key.Name)
		}
		return table.Flush()
	})
}

type revokeKeyCommand struct {
	Key string `arg:"" help:"The key's id, or the key itself."`
}

func (c *revokeKeyCommand) Run(ctx context.Context, keys *keysCommand) error {
	return keys.with(ctx, db.Options{MustExist: true}, func(database *db.DB) error {
		id, err := auth.Revoke(ctx, database, c.Key)
		if err == nil {
			fmt.Printf("Revoked %s.\n", id)
		}
		return err
	})
}
