package main

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"time"

	_ "modernc.org/sqlite"
)

// maxKeys bounds one tenant's store, since Sennit bounds only each value.
const maxKeys = 1000

const schema = `
CREATE TABLE IF NOT EXISTS tenants (
	name TEXT PRIMARY KEY, file TEXT NOT NULL, source BLOB NOT NULL,
	calls INTEGER NOT NULL DEFAULT 0, cpu_ns INTEGER NOT NULL DEFAULT 0);
CREATE TABLE IF NOT EXISTS store (tenant TEXT, key TEXT, json TEXT NOT NULL, PRIMARY KEY (tenant, key));`

// database holds each tenant's script, usage and store. It is a plugins.Store.
type database struct{ *sql.DB }

type upload struct {
	tenant, file string
	source       []byte
}

type usage struct {
	Calls      int     `json:"calls"`
	CPUSeconds float64 `json:"cpu_seconds"`
}

func openDatabase(path string) (database, error) {
	// An immediate transaction locks before it reads, which makes Update atomic beside other processes too.
	const options = "?_txlock=immediate&_pragma=busy_timeout(5000)&_pragma=journal_mode(WAL)"
	db, err := sql.Open("sqlite", "file:"+url.PathEscape(path)+options)
	if err != nil {
		return database{}, err
	}
	// SQLite has one writer at a time. With one connection the others wait in Go, until their contexts end.
	db.SetMaxOpenConns(1)
	if _, err := db.Exec(schema); err != nil {
		return database{}, errors.Join(fmt.Errorf("%s: %w", path, err), db.Close())
	}
	return database{db}, nil
}

const selectValue = `SELECT (SELECT json FROM store WHERE tenant = ? AND key = ?)` // NULL if there is none

func (db database) Get(ctx context.Context, tenant, key string) (value []byte, err error) {
	err = db.QueryRowContext(ctx, selectValue, tenant, key).Scan(&value)
	return value, err
}

func (db database) Update(ctx context.Context, tenant, key string, change func(old []byte) ([]byte, error)) error {
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // It does nothing after Commit.
	var old []byte
	if err := tx.QueryRowContext(ctx, selectValue, tenant, key).Scan(&old); err != nil {
		return err
	}
	value, err := change(old)
	if err != nil {
		return err
	}
	if old == nil && value != nil {
		var keys int
		if err := tx.QueryRowContext(ctx, `SELECT count(*) FROM store WHERE tenant = ?`, tenant).Scan(&keys); err != nil {
			return err
		} else if keys >= maxKeys {
			return fmt.Errorf("a tenant may have %d keys; delete some", maxKeys)
		}
	}
	if value == nil {
		_, err = tx.ExecContext(ctx, `DELETE FROM store WHERE tenant = ? AND key = ?`, tenant, key)
	} else {
		_, err = tx.ExecContext(ctx, `REPLACE INTO store VALUES (?, ?, ?)`, tenant, key, string(value))
	}
	if err != nil {
		return err
	}
	return tx.Commit()
}

func (db database) save(ctx context.Context, u upload) error {
	_, err := db.ExecContext(ctx, `INSERT INTO tenants (name, file, source) VALUES (?, ?, ?)
		ON CONFLICT DO UPDATE SET file = excluded.file, source = excluded.source`, u.tenant, u.file, u.source)
	return err
}

func (db database) has(ctx context.Context, tenant string) (found bool, err error) {
	err = db.QueryRowContext(ctx, `SELECT count(*) FROM tenants WHERE name = ?`, tenant).Scan(&found)
	return found, err
}

func (db database) uploads(ctx context.Context) (all []upload, err error) {
	rows, err := db.QueryContext(ctx, `SELECT name, file, source FROM tenants`)
	if err != nil {
		return nil, err
	}
	for rows.Next() {
		var u upload
		if err := rows.Scan(&u.tenant, &u.file, &u.source); err != nil {
			return nil, errors.Join(err, rows.Close())
		}
		all = append(all, u)
	}
	return all, rows.Err()
}

func (db database) addCall(ctx context.Context, tenant string, cpu time.Duration) error {
	_, err := db.ExecContext(ctx, `UPDATE tenants SET calls = calls + 1, cpu_ns = cpu_ns + ? WHERE name = ?`, cpu, tenant)
	return err
}

func (db database) usage(ctx context.Context) (map[string]usage, error) {
	rows, err := db.QueryContext(ctx, `SELECT name, calls, cpu_ns / 1e9 FROM tenants`)
	if err != nil {
		return nil, err
	}
	all := map[string]usage{}
	for rows.Next() {
		var tenant string
		var u usage
		if err := rows.Scan(&tenant, &u.Calls, &u.CPUSeconds); err != nil {
			return nil, errors.Join(err, rows.Close())
		}
		all[tenant] = u
	}
	return all, rows.Err()
}
