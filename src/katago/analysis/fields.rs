//! Reading a query's fields one by one, so that an error can name the field at fault.

use std::fmt::Display;

use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

/// Each warning repeats its query's id, so many would multiply a line's size.
const MAX_WARNINGS: usize = 20;

/// What is wrong with one field, as an error or as a warning.
#[derive(Debug)]
pub(super) struct FieldError {
    field: String,
    message: String,
}

impl FieldError {
    pub fn new(field: &str, message: impl Display) -> Self {
        Self { field: field.to_owned(), message: message.to_string() }
    }

    pub fn as_error(&self, id: &str) -> Value {
        json!({ "id": id, "field": self.field, "error": self.message })
    }

    pub fn as_warning(&self, id: &str) -> Value {
        json!({ "id": id, "field": self.field, "warning": self.message })
    }
}

/// The fields of a query that have not been read yet. One that is `null` counts as missing.
pub(super) struct Fields(Map<String, Value>);

impl Fields {
    pub fn new(mut object: Map<String, Value>) -> Self {
        object.retain(|field, value| field != "id" && !value.is_null());
        Self(object)
    }

    pub fn optional<T: DeserializeOwned>(&mut self, field: &str) -> Result<Option<T>, FieldError> {
        let value = self.0.remove(field).map(serde_json::from_value).transpose();
        value.map_err(|error| FieldError::new(field, format!("Could not parse {field}: {error}")))
    }

    pub fn required<T: DeserializeOwned>(&mut self, field: &str) -> Result<T, FieldError> {
        self.optional(field)?.ok_or_else(|| FieldError::new(field, format!("Must specify {field}")))
    }

    /// A switch that is off unless it is given.
    pub fn switch(&mut self, field: &str) -> Result<bool, FieldError> {
        self.optional(field).map(Option::unwrap_or_default)
    }

    /// A warning for each field that nothing has read, up to [`MAX_WARNINGS`].
    pub fn unused(&self) -> impl Iterator<Item = FieldError> {
        let message = "Unexpected or unused field; warnUnusedFields=false turns this warning off";
        self.0.keys().take(MAX_WARNINGS).map(move |field| FieldError::new(field, message))
    }
}
