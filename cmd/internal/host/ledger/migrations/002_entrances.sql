-- +goose Up
ALTER TABLE finalists ADD COLUMN entrance TEXT NOT NULL DEFAULT '{}'; -- an Entrance, as JSON
