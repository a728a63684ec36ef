//! The lab's page and routes.
