drop index claims_unused on claims;
