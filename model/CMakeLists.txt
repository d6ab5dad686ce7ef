pleat_layer(model pleat_contact)
