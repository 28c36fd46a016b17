<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="farmyard" tilewidth="16" tileheight="16" tilecount="12" columns="4">
 <image source="farmyard.png" width="64" height="48"/>
 <tile id="4" type="Mud"/>
 <tile id="5" type="Water"/>
</tileset>
