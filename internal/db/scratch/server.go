package scratch

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/db/connect"
)

// server is how one kind of server keeps a scratch database apart.
type server struct {
	// noun is what it calls one, and drop ends the statement that removes it.
	noun, drop string
	// reach selects every schema in which a connection looks for a table.
	reach string
	// confine returns a URL whose connections look only in name.
	confine func(from address, name string) address
}

var postgres = server{
	noun: "schema", drop: " cascade", reach: "select array_to_string(current_schemas(false), ', ')",
	// The parameter outranks a search_path in options, in PGOPTIONS, and on the role or the database.
	confine: func(from address, name string) address {
		params := slices.DeleteFunc(strings.Split(from.query, "&"), func(param string) bool {
			key, _, _ := strings.Cut(param, "=")
			key, _ = url.PathUnescape(key) // the driver has already read this URL
			return param == "" || strings.EqualFold(key, "search_path")
		})
		from.query = strings.Join(append(params, "search_path="+name), "&")
		return from
	},
}

var mysql = server{
	noun: "database", reach: "select database()",
	confine: func(from address, name string) address {
		from.path = "/" + name
		return from
	},
}

// address is a URL in parts. net/url would refuse some that the drivers take, such as a list of hosts.
type address struct{ server, path, query string }

var addressParts = regexp.MustCompile(`(?s)^(.*?://(?:[^@/]*@)?[^/?]*)([^?]*)\??(.*)$`)

func split(location string) address {
	parts := addressParts.FindStringSubmatch(location)
	return address{parts[1], parts[2], parts[3]}
}

func (a address) String() string { return strings.TrimSuffix(a.server+a.path+"?"+a.query, "?") }

func onServer(ctx context.Context, beside, name string, use func(location string) error) (err error) {
	s := postgres
	if strings.HasPrefix(beside, "mysql://") {
		s = mysql
	}
	// An interrupt must neither stop the drop, nor leave it unknown whether there is anything to drop.
	steady := context.WithoutCancel(ctx)
	if err := execute(steady, beside, "create "+s.noun+" "+name); err != nil {
		return fmt.Errorf("creating a scratch %s: %w", s.noun, err)
	}
	defer func() {
		drop := "drop " + s.noun + " " + name + s.drop
		if failed := execute(steady, beside, drop); failed != nil {
			err = errors.Join(err, fmt.Errorf("%w, so run %q: %w", ErrLeftBehind, drop, failed))
		}
	}()

	location := s.confine(split(beside), name).String()
	if err := s.verify(ctx, location, name); err != nil {
		return fmt.Errorf("cannot confine connections to a scratch %s; if the URL is a pooler's, give the server's own: %w", s.noun, err)
	}
	return use(location)
}

// verify asks the server, because a pooler may drop the parameter that confines a connection.
func (s server) verify(ctx context.Context, location, name string) error {
	var reach string
	err := withQuerier(ctx, location, func(q db.Querier) error {
		return q.Each(func(row db.Row) error {
			reach = row.Text(0)
			return nil
		}, s.reach)
	})
	if err == nil && reach != name {
		return fmt.Errorf("they would use %q", reach)
	}
	return err
}

func execute(ctx context.Context, location, statement string) error {
	return withQuerier(ctx, location, func(q db.Querier) error {
		_, err := q.Exec(statement)
		return err
	})
}

// withQuerier keeps no connection between uses: a long run would leave it idle until the server ended it.
func withQuerier(ctx context.Context, location string, do func(db.Querier) error) error {
	database, err := connect.Open(ctx, location, db.Options{Connections: 1, Bare: true})
	if err != nil {
		return err
	}
	return errors.Join(database.Read(ctx, do), database.Close())
}
