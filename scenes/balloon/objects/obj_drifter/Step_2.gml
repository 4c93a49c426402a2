if (bbox_right < -10) instance_destroy();
