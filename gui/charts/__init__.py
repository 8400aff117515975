"""What each plot shows and says, worked out from the model in a job. Nothing here touches a widget."""
