-- Releases whose schema is older than this must not write.
alter table stockade add column oldest_writer $INT not null default 2;
